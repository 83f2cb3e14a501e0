/** Reads what formats/packet.py writes: JSON, with typed arrays beside it. */

const ARRAYS = { f4: Float32Array, i4: Int32Array, u1: Uint8Array };
const PREFIX_BYTES = 8;

export function unpack<T>(buffer: ArrayBuffer): T {
  const jsonBytes = new DataView(buffer).getUint32(0, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, PREFIX_BYTES, jsonBytes));
  return JSON.parse(json, (_, value) => {
    const Kind = ARRAYS[value?.$array as keyof typeof ARRAYS];
    return Kind ? new Kind(buffer, PREFIX_BYTES + jsonBytes + value.at, value.count) : value;
  });
}

/** Each packet of a stream, as soon as it is whole. */
export async function* packets<T>(stream: ReadableStream<Uint8Array>): AsyncGenerator<T> {
  const reader = stream.getReader();
  let spare: Uint8Array = new Uint8Array(0);

  async function fill(target: Uint8Array): Promise<boolean> {
    for (let filled = 0; filled < target.length; ) {
      if (!spare.length) {
        const { value } = await reader.read();
        if (!value) return false;
        spare = value;
      }
      const piece = spare.subarray(0, target.length - filled);
      target.set(piece, filled);
      filled += piece.length;
      spare = spare.subarray(piece.length);
    }
    return true;
  }

  const prefix = new Uint8Array(PREFIX_BYTES);
  const lengths = new DataView(prefix.buffer);
  while (await fill(prefix)) {
    const packet = new Uint8Array(PREFIX_BYTES + lengths.getUint32(0, true) + lengths.getUint32(4, true));
    packet.set(prefix);
    if (!(await fill(packet.subarray(PREFIX_BYTES)))) return;
    yield unpack<T>(packet.buffer);
  }
}
