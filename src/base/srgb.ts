/** The linear light, from 0 to 1, of an 8-bit sRGB level. */
export function linearOfByte(byte: number): number {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** The float that stands for each of a colour's 256 levels. */
export const COLOR_LEVELS = {
  linear: Float32Array.from({ length: 256 }, (_, byte) => linearOfByte(byte)),
  srgb: Float32Array.from({ length: 256 }, (_, byte) => byte / 255),
};
