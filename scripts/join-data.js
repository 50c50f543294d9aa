// Go's linker cuts a module's data into 100,000 segments to skip short runs of zeros. Their headers
// compress far worse than the zeros do, so one segment is about 0.2 MB less to download.

const dataSection = 11;

/**
 * Writes a number in LEB128, in a form that reads the same signed or unsigned.
 * @param {number} value
 * @returns {number[]}
 */
const leb = (value) => (value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)]);

/**
 * Returns a WebAssembly module from Go with its data in one segment.
 * @param {Buffer} module
 */
export function joinData(module) {
  let at = 8; // past the magic number and the version
  const number = () => {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = module[at++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  };
  while (module[at++] !== dataSection) {
    const size = number();
    at += size;
  }
  const before = module.subarray(0, at);
  number(); // the section's size

  const segments = Array.from({ length: number() }, () => {
    at += 2; // memory 0, i32.const
    const address = number();
    at += 1; // end
    const length = number();
    at += length;
    return { address, bytes: module.subarray(at - length, at) };
  });
  const [first, last] = [segments[0], segments[segments.length - 1]];
  const data = Buffer.alloc(last.address + last.bytes.length - first.address);
  for (const { address, bytes } of segments) data.set(bytes, address - first.address);

  const header = [1, 0, 0x41, ...leb(first.address), 0x0b, ...leb(data.length)];
  return Buffer.concat([
    before,
    Buffer.from([...leb(header.length + data.length), ...header]),
    data,
    module.subarray(at),
  ]);
}
