/** Under Node, Dawn looks for finished work on every turn of the event loop, which needs no help. */
export function hastened<T>(_device: GPUDevice, work: Promise<T>): Promise<T> {
  return work;
}
