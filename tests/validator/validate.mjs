// Print the Khronos validator's findings for the GLB on standard input, as JSON.
import { buffer } from "node:stream/consumers";
import validator from "gltf-validator";

// A blocking read can fail on a pipe that is empty for a moment.
const bytes = new Uint8Array(await buffer(process.stdin));
const report = await validator.validateBytes(bytes, { maxIssues: 0, writeTimestamp: false });
console.log(JSON.stringify(report.issues.messages));
