// Gives any document the checksum of a state, so that tests can forge one.

const [P1, P2, P3, P4, P5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1];
const rotate = (word, bits) => (word << bits) | (word >>> (32 - bits));
const mix = (sum, word, before, bits, after) => Math.imul(rotate((sum + Math.imul(word, before)) | 0, bits), after);

export function seal({ check, ...document }) {
  const unsealed = JSON.stringify(document).slice(0, -1);
  return `${unsealed},"check":${xxh32(Buffer.from(unsealed))}}`;
}

function xxh32(bytes) {
  let at = 0;
  let lanes = [(P1 + P2) | 0, P2, 0, -P1 | 0];
  for (; at + 16 <= bytes.length; at += 16)
    lanes = lanes.map((lane, i) => mix(lane, bytes.readInt32LE(at + 4 * i), P2, 13, P1));
  let hash = (at === 0 ? P5 : [1, 7, 12, 18].reduce((sum, bits, i) => sum + rotate(lanes[i], bits), 0)) + bytes.length;
  for (; at + 4 <= bytes.length; at += 4) hash = mix(hash, bytes.readInt32LE(at), P3, 17, P4);
  for (; at < bytes.length; at++) hash = mix(hash, bytes[at], P5, 11, P1);
  hash = Math.imul(hash ^ (hash >>> 15), P2);
  hash = Math.imul(hash ^ (hash >>> 13), P3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
