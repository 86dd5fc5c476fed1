export const [RING, TUBE] = [1, 0.35];
export const TORUS_AREA = 4 * Math.PI ** 2 * RING * TUBE;

/** Two triangles for each of `around` by `across` vertices. */
export function torus(around: number, across: number): { positions: number[][]; triangles: number[][] } {
  const vertex = (i: number, j: number) => (i % around) * across + (j % across);
  const [positions, triangles] = [[], []] as number[][][];
  for (let i = 0; i < around; i++) {
    for (let j = 0; j < across; j++) {
      const [u, v] = [(2 * Math.PI * i) / around, (2 * Math.PI * j) / across];
      const radius = RING + TUBE * Math.cos(v);
      positions.push([radius * Math.cos(u), radius * Math.sin(u), TUBE * Math.sin(v)]);
      const [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
      triangles.push([a, b, c], [a, c, d]);
    }
  }
  return { positions, triangles };
}
