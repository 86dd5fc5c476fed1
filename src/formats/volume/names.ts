/** The names that renderers and Houdini's nodes look for. */
export const VOLUME_NAMES = { density: 'density', color: 'color', rgba8: 'color', udf: 'distance', sdf: 'surface' };

export type VolumeType = keyof typeof VOLUME_NAMES;

/** Of a volume made from the `index`th grid of an export: `density`, then `density_2`, and so on. */
export function volumeName(type: VolumeType, index: number): string {
  return VOLUME_NAMES[type] + (index > 0 ? `_${index + 1}` : '');
}

/** A volume's name without that number. */
export function stemOf(name: string): string {
  return name.replace(/_\d+$/, '');
}

/** Whether the second name is that of the colours which an export writes after a volume of the first. */
export function namesColorsOf(shapeName: string, colorName: string): boolean {
  const stem = stemOf(shapeName);
  const { density, udf, sdf, color } = VOLUME_NAMES;
  return [density, udf, sdf].includes(stem) && colorName === color + shapeName.slice(stem.length);
}

export const isNamedAsColor = (name: string) => /^(colou?rs?|cd|rgba?|albedo)$/i.test(name);
