import { signal } from "@preact/signals";
import { GripVertical, ListOrdered, Minus, Plus, X } from "lucide-preact";
import { dispatchKey } from "../ui/commands";
import { Button, Select } from "../ui/controls";
import { type Cargo, carries, receives, type Zone } from "../world/carrying";
import { showMenu } from "../world/contextMenu";
import type { Sequence } from "../world/data";
import { edit } from "../world/document";
import { Flag, NameInput, Trouble } from "../world/fields";
import { editor, inspection, nodes, nodesWith, selectedSequence, sequenceChoice } from "./state";

const renaming = signal<number | null>(null);

async function add(): Promise<void> {
  renaming.value = sequenceChoice.value = await editor.apply(edit("add_sequence", []));
}

function remove(id?: number): Promise<number> {
  return editor.apply(edit("delete_sequence", [id]));
}

export function Sequences() {
  const { sequences } = editor.data.value;
  return (
    <section class="pane" aria-label="Sequences">
      <header>
        <h2>Sequences</h2>
        <Button label="Add a sequence" icon={Plus} look="icon" onClick={add} />
        <Button
          label="Delete the sequence"
          icon={Minus}
          look="icon"
          disabled={!sequences.length}
          onClick={() => remove(selectedSequence.peek()?.id)}
        />
      </header>
      <div class="scrolls sequences">
        {sequences.map((sequence, index) => (
          <SequenceCard key={sequence.id} sequence={sequence} index={index} />
        ))}
        {!sequences.length && (
          <p class="note">A sequence lists target poses in the order that the character reaches them.</p>
        )}
      </div>
    </section>
  );
}

/** What a drop at one place among the steps would do. */
function stepOffer({ id }: Sequence, cargo: Cargo, place: number, zone: Zone) {
  if ("entry" in cargo) {
    const isTarget = nodesWith("target_pose").some((node) => node.id === cargo.entry);
    return isTarget ? { zone, drop: () => editor.apply(edit("add_step", [id, cargo.entry, place])) } : null;
  }
  const { sequence, step } = cargo;
  if (sequence !== id || step === undefined) return null;
  return { zone, drop: () => editor.apply(edit("reorder_step", [id, step, place - Number(step < place)])) };
}

function SequenceCard({ sequence, index }: { sequence: Sequence; index: number }) {
  const { id, name, node_ids: steps } = sequence;
  const targets = nodesWith("target_pose");
  const pivots = nodesWith("pivot").map((node) => ({ value: String(node.id), label: node.name }));
  const doubt = inspection.value.doubts.find(({ path }) => path === `$.sequences[${index}].pivot_node_id`);
  const speed = inspection.value.targets[steps[0]]?.sample?.speed;
  const menu = [
    { label: "Rename", keys: "F2", run: () => (renaming.value = id) },
    { label: "Delete", keys: "Delete", run: () => remove(id) },
  ];
  const onKeyDown = (event: KeyboardEvent) => dispatchKey(event, menu);
  const onHeader = (cargo: Cargo) =>
    "sequence" in cargo && cargo.step === undefined
      ? { zone: "inside" as const, drop: () => editor.apply(edit("reorder_sequence", [cargo.sequence, index])) }
      : stepOffer(sequence, cargo, steps.length, "inside");
  return (
    <section
      class="sequence"
      aria-label={name}
      aria-current={sequence === selectedSequence.value}
      onPointerDown={() => (sequenceChoice.value = id)}
      onFocusIn={() => (sequenceChoice.value = id)}
    >
      <h3
        class="item"
        onDblClick={menu[0].run}
        onContextMenu={(event) => showMenu(event, menu)}
        {...(renaming.value === id ? { draggable: false } : carries({ sequence: id }))}
        {...receives(`sequence ${id}`, onHeader)}
      >
        <ListOrdered />
        {renaming.value === id ? (
          <NameInput
            name={name}
            onDone={(typed) => {
              renaming.value = null;
              if (typed) editor.apply(edit("rename_sequence", [id, typed]));
            }}
          />
        ) : (
          <button type="button" class="clipped grow" onKeyDown={onKeyDown}>
            {name}
          </button>
        )}
        {speed !== undefined && (
          <span class="tag" title="Its start speed, which is its first target's">
            {speed.toFixed(1)} m/s
          </span>
        )}
      </h3>
      <div class="row pivot">
        <span class="faint">Pivot</span>
        <Select
          label="Pivot"
          value={String(sequence.pivot_node_id ?? "")}
          options={[{ value: "", label: "None" }, ...pivots]}
          onChange={(chosen) => editor.apply(edit("update_sequence", [id], { pivot_node_id: Number(chosen) || null }))}
        />
      </div>
      {doubt && <Trouble status="note">{doubt.message}</Trouble>}
      <ol>
        {steps.map((node, step) => (
          <Step key={step} sequence={sequence} step={step} node={node} />
        ))}
      </ol>
      <button
        type="button"
        class="item add"
        aria-haspopup="menu"
        disabled={!targets.length}
        title={targets.length ? undefined : "Give a node a Target Pose first"}
        onClick={(event) =>
          showMenu(
            event,
            targets.map((node) => ({ label: node.name, run: () => editor.apply(edit("add_step", [id, node.id])) })),
          )
        }
      >
        <Plus />
        Add Target Pose
      </button>
    </section>
  );
}

function Step({ sequence, step, node }: { sequence: Sequence; step: number; node: number }) {
  const name = nodes.value.get(node)?.name;
  const offer = (cargo: Cargo, share: number) =>
    stepOffer(sequence, cargo, step + Number(share > 0.5), share > 0.5 ? "after" : "before");
  const drop = {
    label: `Remove ${name}`,
    keys: "Delete",
    run: () => editor.apply(edit("delete_step", [sequence.id, step])),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    dispatchKey(event, [drop]); // Or the key would delete the step's node.
    const to = step + ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? Number.NaN);
    if (!event.altKey || !(to in sequence.node_ids)) return;
    event.preventDefault();
    (event.currentTarget as Element).closest("ol")?.children[to].querySelector("button")?.focus();
    editor.apply(edit("reorder_step", [sequence.id, step, to]));
  };
  return (
    <li
      class="item step"
      aria-current={node === editor.selection.value}
      {...carries({ sequence: sequence.id, step })}
      {...receives(`step ${sequence.id} ${step}`, offer)}
    >
      <GripVertical />
      <span class="faint number">{step + 1}</span>
      <button
        type="button"
        class="clipped grow"
        title="Drag it, or press Alt with an arrow, to reorder"
        onClick={() => (editor.selection.value = node)}
        onKeyDown={onKeyDown}
      >
        {name}
      </button>
      <Flag message={inspection.value.targets[node]?.error} />
      <Button label={drop.label} icon={X} look="icon" onClick={drop.run} />
    </li>
  );
}
