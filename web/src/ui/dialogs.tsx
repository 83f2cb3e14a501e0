/** Modal dialogs, each asked for as a promise. Escape gives `undefined`. */

import { useSignal } from "@preact/signals";
import { type ComponentChildren, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Field } from "./controls";

export function showDialog<T>(content: (close: (answer?: T) => void) => ComponentChildren): Promise<T | undefined> {
  const host = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const close = (answer?: T) => {
      host.querySelector("dialog")?.close(); // Which gives the focus back
      render(null, host);
      host.remove();
      resolve(answer);
    };
    render(content(close), host);
  });
}

interface DialogProps {
  title: string;
  close(): void;
  onSubmit?(): unknown;
  actions?: ComponentChildren;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, close, onSubmit, actions, wide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLInputElement>("input[autofocus]")?.select();
    if (!dialog.current?.querySelector("input")) dialog.current?.querySelector<HTMLElement>(".primary")?.focus();
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : ""} aria-label={title} onCancel={() => close()}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <h1>{title}</h1>
        <div class="stack content">{children}</div>
        <footer>{actions ?? <Button label="Close" onClick={() => close()} />}</footer>
      </form>
    </dialog>
  );
}

/** The last choice is the default. Cancel is always offered. */
export function ask<const T extends string>(title: string, message: string, choices: T[]): Promise<T | undefined> {
  return showDialog<T>((close) => (
    <Dialog
      title={title}
      close={close}
      actions={[
        <Button key="" label="Cancel" onClick={() => close()} />,
        ...choices.map((choice) => (
          <Button
            key={choice}
            label={choice}
            look={choice === choices.at(-1) ? "primary" : "plain"}
            onClick={() => close(choice)}
          />
        )),
      ]}
    >
      <p>{message}</p>
    </Dialog>
  ));
}

interface TextQuestion {
  title: string;
  label: string;
  action: string;
  value?: string;
  note?: string;
  /** The dialog stays open unless this gives something truthy. If it throws, the reason is shown under the field. */
  accept?(text: string): unknown;
}

export function askText(asked: TextQuestion): Promise<string | undefined> {
  return showDialog<string>((close) => <TextDialog {...asked} close={close} />);
}

function TextDialog({
  title,
  label,
  action,
  value = "",
  note,
  accept,
  close,
}: TextQuestion & { close(text?: string): void }) {
  const [text, refusal, busy] = [useSignal(value), useSignal(""), useRef(false)];

  async function submit(): Promise<void> {
    const typed = text.peek().trim();
    if (!typed || busy.current) return;
    busy.current = true;
    try {
      if (!accept || (await accept(typed))) close(typed);
    } catch (error) {
      refusal.value = (error as Error).message;
    } finally {
      busy.current = false;
    }
  }

  const actions = (
    <>
      <Button label="Cancel" onClick={() => close()} />
      <Button label={action} look="primary" submits />
    </>
  );
  return (
    <Dialog title={title} close={close} onSubmit={submit} actions={actions}>
      <Field label={label}>
        <input
          type="text"
          autofocus
          spellcheck={false}
          aria-invalid={Boolean(refusal.value)}
          value={text.value}
          onInput={(event) => ([text.value, refusal.value] = [event.currentTarget.value, ""])}
        />
      </Field>
      {refusal.value && (
        <p class="refusal" role="alert">
          {refusal.value}.
        </p>
      )}
      {note && <p class="note">{note}</p>}
    </Dialog>
  );
}
