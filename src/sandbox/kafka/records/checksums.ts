function checksum(polynomial: number): (bytes: Uint8Array) => number {
  const table = Int32Array.from({ length: 256 }, (_, value) => {
    for (let bit = 0; bit < 8; bit++) value = value & 1 ? (value >>> 1) ^ polynomial : value >>> 1;
    return value;
  });
  return (bytes) => {
    let crc = -1;
    for (let at = 0; at < bytes.length; at++)
      crc = (crc >>> 8) ^ (table[(crc ^ (bytes[at] ?? 0)) & 0xff] ?? 0);
    return ~crc;
  };
}

/** Guards a record batch. Signed, as `Reader.int32` reads it. */
export const crc32c = checksum(0x82f63b78);

/** Guards a message in the formats before Kafka 0.11. */
export const crc32 = checksum(0xedb88320);
