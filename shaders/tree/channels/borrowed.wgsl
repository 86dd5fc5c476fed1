// Marks the rank of a neighbour, whose values a new voxel takes. No channel is long enough to need this bit.
const BORROWED = 0x80000000u;
