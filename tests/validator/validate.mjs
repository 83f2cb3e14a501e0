// Print the Khronos validator's findings for the GLB on standard input, as JSON.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const report = await validator.validateBytes(new Uint8Array(readFileSync(0)), { maxIssues: 0, writeTimestamp: false });
console.log(JSON.stringify(report.issues.messages));
