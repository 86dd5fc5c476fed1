/** A closed surface whose triangles are anticlockwise from outside. */
export interface SurfaceMesh {
  /** Interleaved x, y, z. */
  readonly positions: Float32Array;
  /** Three vertex numbers a triangle. */
  readonly triangles: Uint32Array;
  /** Unit vectors, interleaved likewise. Cubes have none, and are shaded flat. */
  readonly normals?: Float32Array;
  /** sRGB and alpha for each vertex, red in the lowest byte. */
  readonly colors?: Uint32Array;
}
