/** The kinds of file that meshes refer to. Beside a `.gltf`, a `.bin` is its buffer and not a KITTI scan. */
const COMPANIONS = [
  { mesh: /\.gltf(\.gz)?$/i, file: /\.bin$/i },
  { mesh: /\.obj(\.gz)?$/i, file: /\.mtl$/i },
];

/** What the names of the files that this one may refer to match, if there are any such. */
export function companionPattern(fileName: string): RegExp | undefined {
  return COMPANIONS.find(({ mesh }) => mesh.test(fileName))?.file;
}
