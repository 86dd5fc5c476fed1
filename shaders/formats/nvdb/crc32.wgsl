// The CRC32 of each 4,096-byte block of a window, one thread a block. The last block runs to the window's end.
#include "gpu/dispatch.wgsl"

const BLOCK_QUADS = 256u;

struct Params {
  firstBlock: u32,
  blockCount: u32,
  quadCount: u32,
}

var<uniform> params: Params;
// Four tables of 256 entries; table k advances a byte that k more follow.
var<storage, read> tables: array<u32, 1024>;
var<storage, read> window: array<vec4u>;
var<storage, read_write> checksums: array<u32>;

fn advance(crc: u32, word: u32) -> u32 {
  let mixed = crc ^ word;
  return tables[768u + (mixed & 255u)] ^ tables[512u + ((mixed >> 8u) & 255u)] ^ tables[256u + ((mixed >> 16u) & 255u)] ^ tables[mixed >> 24u];
}

@compute @workgroup_size(GROUP)
fn checksumBlocks(@builtin(global_invocation_id) id: vec3u) {
  let blockIndex = threadIndex(id);
  if (blockIndex >= params.blockCount) { return; }
  let end = select((blockIndex + 1u) * BLOCK_QUADS, params.quadCount, blockIndex + 1u == params.blockCount);
  var crc = ~0u;
  for (var i = blockIndex * BLOCK_QUADS; i < end; i++) {
    let quad = window[i];
    crc = advance(advance(advance(advance(crc, quad.x), quad.y), quad.z), quad.w);
  }
  checksums[params.firstBlock + blockIndex] = ~crc;
}
