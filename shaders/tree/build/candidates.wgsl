// Lists the lower nodes that may hold voxels, in file order, under a root that leads to them.
#include "tree/build/root-writer.wgsl"

// The position in lower nodes, and the tile's index.
var<storage, read_write> candidates: array<vec4i>;

// `index` counts child words across all the tiles.
fn listWord(index: u32, tile: vec3i, word: ChildWord) {
  let upper = index / UPPER_WORDS;
  root.uppers[upper].children[index % UPPER_WORDS] = word;
  let row = tile * 32 + childAt(index * 32u, 5u);
  var candidate = word.y;
  for (var bits = word.x; bits != 0u; bits &= bits - 1u) {
    candidates[candidate] = vec4i(row.xy, row.z + i32(firstTrailingBit(bits)), i32(upper));
    candidate++;
  }
}
