#include "channels/histogram.wgsl"
#include "channels/point-class.wgsl"

fn binOf(index: u32) -> u32 {
  return select(classOf(index), NONE, isSkipped(loadPoint(index)));
}
