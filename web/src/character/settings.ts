/** A mesh's settings as a list of edits, each of which can be dropped. apps/studio/settings.py explains the fields. */

import type { Settings } from "../server/wire";
import { spoken } from "../ui/words";

export const NO_EDITS: Settings = {
  regions: [],
  joints: {},
  up: null,
  facing: null,
  height: null,
  own_rig: true,
  bones: {},
  held: null,
  allowed: [],
  unreadable: null,
};

export interface Edit {
  label: string;
  /** The mesh may be no humanoid without it. */
  isAxis?: boolean;
  dropFrom(settings: Settings): Settings;
}

export function omitted<T>(record: Record<string, T>, keys: string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}

/** All that shape the rig. The two joints of a pair are one edit. */
export function editsIn(settings: Settings): Edit[] {
  const { regions, joints, up, facing, height, bones, held, unreadable } = settings;
  const field = (key: keyof Settings, label: string, isAxis = false): Edit[] =>
    settings[key] === null ? [] : [{ label, isAxis, dropFrom: (now) => ({ ...now, [key]: null }) }];
  const kindOf = (joint: string) => joint.replace(/_(left|right)$/, "");
  const placed = [...new Set(Object.keys(joints).map(kindOf))].map((kind): Edit => {
    const names = Object.keys(joints).filter((joint) => kindOf(joint) === kind);
    return {
      label: `${names.length > 1 ? `Left and right ${kind}` : spoken(names[0])}, placed by hand`,
      dropFrom: (now) => ({ ...now, joints: omitted(now.joints, names) }),
    };
  });
  if (unreadable) return [{ label: "A regions file that cannot be read", dropFrom: () => NO_EDITS }];
  return [
    ...field("up", `Up is ${up}`, true),
    ...field("facing", `Facing is ${facing}`, true),
    ...field("height", `Height is ${height} m`),
    ...placed,
    ...regions.map((rule): Edit => {
      const isOther = (each: unknown) => JSON.stringify(each) !== JSON.stringify(rule);
      return {
        label: `The rule for ${rule.part}${rule.pieces.length ? ` [${rule.pieces.join(", ")}]` : ""}`,
        dropFrom: (now) => ({ ...now, regions: now.regions.filter(isOther) }),
      };
    }),
    ...Object.entries(bones).map(
      ([joint, bone]): Edit => ({
        label: bone ? `${spoken(joint)} is the bone ${bone}` : `${spoken(joint)} has no bone`,
        dropFrom: (now) => ({ ...now, bones: omitted(now.bones, [joint]) }),
      }),
    ),
    ...field("held", `Carried: ${held?.join(", ") || "nothing"}`),
  ];
}

export function without(settings: Settings, edits: Edit[]): Settings {
  return edits.reduce((now, edit) => edit.dropFrom(now), settings);
}

/** The other axis gives way if it would lie along this one. */
export function withAxis(settings: Settings, field: "up" | "facing", axis: string | null): Settings {
  const other = field === "up" ? "facing" : "up";
  return { ...settings, [field]: axis, [other]: settings[other]?.[1] === axis?.[1] ? null : settings[other] };
}

/** Of settings that give no rig, the edits without which they give one. None, if the mesh itself is at fault. */
export async function faultyEdits(
  settings: Settings,
  givesRig: (tried: Settings) => Promise<boolean>,
): Promise<Edit[]> {
  const all = editsIn(settings);
  let kept: Edit[] = [];
  const others = (some: Edit[]) => all.filter((edit) => !some.includes(edit));
  const works = async (some: Edit[]) => some.length < all.length && givesRig(without(settings, others(some)));

  async function keepWhatWorks(group: Edit[]): Promise<void> {
    if (!group.length) return;
    if (await works([...kept, ...group])) kept.push(...group);
    else if (group.length > 1) {
      await keepWhatWorks(group.slice(0, group.length >> 1));
      await keepWhatWorks(group.slice(group.length >> 1));
    }
  }

  if (!(await works(kept))) {
    kept = all.filter(({ isAxis }) => isAxis);
    if (!kept.length || !(await works(kept))) return [];
  }
  await keepWhatWorks(others(kept));
  return others(kept);
}
