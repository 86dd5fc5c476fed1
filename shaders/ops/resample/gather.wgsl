// Gives each voxel the mean of the source's voxels in a box around its centre, weighted by how much of each lies in the
// box. A box one voxel wide makes that trilinear interpolation.
#include "tree/affine-map.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/channels/find-near.wgsl" as source

struct Params {
  // Half the width of the new voxel, in the source's.
  half: vec3f,
  components: u32,
  // The first of up to four components that this pass computes.
  first: u32,
  // Empty space counts as the background, so that the amount of matter stays the same.
  thins: u32,
  // Copies the voxel that weighs most, for values that have no mean.
  picks: u32,
  background: vec4u,
}

var<uniform> params: Params;
var<uniform> toSource: AffineMap;
var<storage, read> values: array<u32>;
var<storage, read_write> result: array<u32>;

// What is left of a voxel that only touches the box, after rounding.
const SLIVER = 1e-4;

fn overlap(offset: vec3f, half: vec3f) -> f32 {
  let lengths = min(offset + 0.5, half) - max(offset - 0.5, -half);
  let shares = select(lengths, vec3f(), lengths < SLIVER * min(half, vec3f(1.0)));
  return shares.x * shares.y * shares.z;
}

fn rowAt(rank: u32) -> vec4u {
  let at = rank * params.components + min(params.first + vec4u(0u, 1u, 2u, 3u), vec4u(params.components - 1u));
  return vec4u(values[at.x], values[at.y], values[at.z], values[at.w]);
}

fn visitVoxel(voxel: vec3i, rank: u32) {
  let centre = mapAffine(toSource, voxel);
  let within = vec3f(centre.fraction) * 0x1p-32f - 0.5;
  let wide = max(params.half, vec3f(0.5));
  let first = vec3i(floor(within - wide + 0.5 + SLIVER / 4.0));
  let last = vec3i(floor(within + wide + 0.5 - SLIVER / 4.0));
  // Differences from one voxel keep a constant field exactly constant.
  var base = params.background;
  var heaviest = 0.0;
  var picked = params.background;
  var sum = vec4f();
  var weights = 0.0;
  var covered = 0.0;
  var hasGap = false;
  for (var x = first.x; x <= last.x; x++) {
    for (var y = first.y; y <= last.y; y++) {
      for (var z = first.z; z <= last.z; z++) {
        let offset = vec3f(vec3i(x, y, z)) - within;
        let weight = overlap(offset, wide);
        let share = overlap(offset, params.half);
        let found = sourceFindNear(centre.whole + vec3i(x, y, z));
        hasGap = hasGap || (found == NONE && share > 0.0);
        if (found == NONE || weight == 0.0) { continue; }
        let row = rowAt(found);
        if (weights == 0.0) { base = row; }
        if (weight > heaviest + SLIVER || weights == 0.0) {
          heaviest = weight;
          picked = row;
        }
        sum += weight * select(bitcast<vec4f>(row) - bitcast<vec4f>(base), vec4f(), row == base);
        weights += weight;
        covered += share;
      }
    }
  }
  var row = picked;
  if (params.picks == 0u && weights > 0.0) {
    var mean = bitcast<vec4f>(base) + sum / weights;
    let isThinned = params.thins != 0u && hasGap;
    if (isThinned) {
      mean = mix(bitcast<vec4f>(params.background), mean, covered / (8.0 * params.half.x * params.half.y * params.half.z));
    }
    row = select(bitcast<vec4u>(mean), base, (sum == vec4f()) & vec4<bool>(!isThinned));
  }
  for (var c = 0u; c < min(4u, params.components - params.first); c++) {
    result[rank * params.components + params.first + c] = row[c];
  }
}
