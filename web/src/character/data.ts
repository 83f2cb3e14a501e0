export type { Finding, Probe, Region, Regions, RigData as Rig, VerdictData as Verdict } from "../server/wire";

export type Point = [number, number, number];
