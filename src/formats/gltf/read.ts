import {
  type Document,
  type mat4,
  MathUtils,
  type Node,
  type Primitive,
  type vec3,
  type vec4,
} from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { ZERO } from '../../base/vec3';
import { checkMeshSize, joinMeshes, type MeshArrays, type MeshData } from '../../model/mesh';
import { homogeneous, scaled } from '../../model/placement';
import type { OpenedInput } from '../definition';
import type { MeshReadOptions } from '../mesh/siblings';
import { placementOf, restored } from '../volume/recorded-frame';
import { explained, readDocument } from './document';
import { cornerCount, type Placement, readPrimitive } from './primitive';
import { readTextures, type Textures } from './textures';

/** Primitives times the nodes and instances that use them. */
const MAX_PIECES = 500_000;
const IDENTITY: mat4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function multiply(a: mat4, b: readonly number[]): mat4 {
  return a.map((_, at) => [0, 1, 2, 3].reduce((sum, k) => sum + a[k * 4 + (at % 4)] * b[at - (at % 4) + k], 0)) as mat4;
}

function isMirror(m: mat4): boolean {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]) < 0
  );
}

/** Undoes the shift and the turn that one of Voxleaf's exports records. */
function restoration(node: Node): mat4 {
  return homogeneous(restored(scaled([1, 1, 1], ZERO), node.getExtras())) as mat4;
}

/** The nodes of the default scene, parents first, with their world matrices. */
function worldMatrices(document: Document): Map<Node, mat4> {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  const tops = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  const worlds = new Map(tops.map((node) => [node, multiply(restoration(node), node.getMatrix())]));
  for (const [node, world] of worlds) {
    for (const child of node.listChildren()) worlds.set(child, multiply(world, child.getMatrix()));
  }
  return worlds;
}

function instancesOf(node: Node): { count: number; matrixOf: (instance: number) => mat4 } {
  const instanced = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const valueOf = <Value extends number[]>(name: string, instance: number, fallback: Value) =>
    instanced?.getAttribute(name)?.getElement(instance, fallback) ?? fallback;
  return {
    count: instanced?.listAttributes().at(0)?.getCount() ?? 1,
    matrixOf: (instance) =>
      MathUtils.compose(
        valueOf<vec3>('TRANSLATION', instance, [0, 0, 0]),
        valueOf<vec4>('ROTATION', instance, [0, 0, 0, 1]),
        valueOf<vec3>('SCALE', instance, [1, 1, 1]),
        [...IDENTITY],
      ),
  };
}

/** A skinned mesh follows its joints, as they are posed in the file, and not its own node. */
function skinPlacement(node: Node, primitive: Primitive, worlds: Map<Node, mat4>): Placement | undefined {
  const skin = node.getSkin();
  const sets = [0, 1].flatMap((set) => {
    const [joints, weights] = [primitive.getAttribute(`JOINTS_${set}`), primitive.getAttribute(`WEIGHTS_${set}`)];
    return joints && weights ? [{ joints, weights }] : [];
  });
  if (!skin || sets.length === 0) return undefined;
  const matrices = skin.listJoints().map((joint, index) => {
    const inverseBind = skin.getInverseBindMatrices()?.getElement(index, [...IDENTITY]) ?? IDENTITY;
    return multiply(worlds.get(joint) ?? joint.getWorldMatrix(), inverseBind);
  });
  return (vertex, visit) => {
    const pulls = sets.flatMap(({ joints, weights }) => {
      const shares = weights.getElement<number[]>(vertex, []);
      return joints.getElement<number[]>(vertex, []).map((joint, index) => ({ joint, weight: shares[index] }));
    });
    const total = pulls.reduce((sum, { weight }) => sum + weight, 0);
    for (const { joint, weight } of pulls) if (weight > 0) visit(matrices[joint], weight / total);
  };
}

function sceneMesh(document: Document, textures: Textures): MeshArrays {
  const worlds = worldMatrices(document);
  const pieces = [...worlds.keys()].reduce(
    (sum, node) => sum + (node.getMesh()?.listPrimitives().length ?? 0) * Math.max(instancesOf(node).count, 1),
    0,
  );
  if (pieces > MAX_PIECES)
    throw new CapacityError(`places ${formatCount(pieces)} primitives, and the limit is ${formatCount(MAX_PIECES)}`);
  const uses = [...worlds].flatMap(([node, world]) =>
    (node.getMesh()?.listPrimitives() ?? []).map((primitive) => ({ node, world, primitive, ...instancesOf(node) })),
  );
  const total = (size: (primitive: Primitive) => number) =>
    uses.reduce((sum, { primitive, count }) => sum + Math.max(size(primitive), 1) * count, 0);
  checkMeshSize(
    total((primitive) => primitive.getAttribute('POSITION')?.getCount() ?? 0),
    'vertices',
  );
  checkMeshSize(Math.floor(total(cornerCount) / 3), 'triangles');
  const parts = uses.flatMap(({ node, world, primitive, count, matrixOf }) => {
    const skinned = skinPlacement(node, primitive, worlds);
    return Array.from({ length: count }, (_, instance) => {
      const matrix = multiply(world, matrixOf(instance));
      return readPrimitive(
        primitive,
        skinned ?? ((_, visit) => visit(matrix, 1)),
        !skinned && isMirror(matrix),
        textures,
      );
    });
  });
  if (parts.length === 0) throw new InputError('has no mesh in its scene');
  return joinMeshes(parts);
}

export async function readGltf(opened: OpenedInput, options: MeshReadOptions): Promise<MeshData> {
  try {
    const document = await readDocument(opened, options);
    const turn = document
      .getRoot()
      .listNodes()
      .map((node) => placementOf(node.getExtras()).up)
      .find(Boolean);
    const { textures, notices } = await readTextures(document, options.signal);
    return { ...sceneMesh(document, textures), notices, format: 'glTF 2.0', up: turn?.from ?? 'y' };
  } catch (error) {
    throw explained(error);
  }
}
