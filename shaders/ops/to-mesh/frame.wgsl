// From voxels to the mesh's coordinates.

struct Frame {
  // A voxel amid the others, from which they are counted so that floats can hold them.
  base: vec3i,
  // The least share of its edge that lies between a vertex and a voxel's centre.
  margin: f32,
  translation: vec3f,
  isMirrored: u32,
  // Both by columns. The second turns normals.
  matrix: array<vec4f, 3>,
  cofactors: array<vec4f, 3>,
}

var<uniform> frame: Frame;

fn turned(columns: array<vec4f, 3>, vector: vec3f) -> vec3f {
  return columns[0].xyz * vector.x + columns[1].xyz * vector.y + columns[2].xyz * vector.z;
}
