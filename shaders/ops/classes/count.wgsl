#include "tree/channels/histogram.wgsl"
#include "tree/channels/point-class.wgsl"

fn binOf(index: u32) -> u32 {
  return select(classOf(index), NONE, isSkipped(loadPoint(index)));
}
