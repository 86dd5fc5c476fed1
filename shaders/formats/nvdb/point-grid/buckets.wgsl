// The points of a voxel are split by record number into `slices` buckets, so that a bucket holds few points even where
// a voxel holds many. Bucket rank * slices + slice; taken in that order, buckets are in file order.
#include "gpu/dispatch.wgsl"

// Up to this many points are put in order as they are written out. A larger bucket is sorted beforehand.
const SMALL_BUCKET = 64u;
// Set in the record number of a bucket's first entry.
const STARTS_BUCKET = 0x80000000u;

struct Buckets {
  slices: u32,
  sliceRecords: u32,
  // The number of the cloud's first record.
  firstRecord: u32,
  leafCount: u32,
}
