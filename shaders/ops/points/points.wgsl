// One chunk of points. `bindPoints` supplies the resources and the format.
#include "ops/points/quantise.wgsl"

var<uniform> chunk: PointChunk;
