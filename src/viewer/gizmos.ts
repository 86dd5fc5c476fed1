import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { LineSegments2 } from 'three/addons/lines/webgpu/LineSegments2.js';
import { color, normalView, uniform } from 'three/tsl';
import {
  BoxGeometry,
  Color,
  EdgesGeometry,
  Group,
  Line2NodeMaterial,
  LinearSRGBColorSpace,
  Mesh,
  MeshBasicNodeMaterial,
  type Object3D,
  SphereGeometry,
} from 'three/webgpu';
import { dispose } from '../base/disposable';
import { AXES, type Box, toVec3, vec3, type Vec3, ZERO } from '../base/vec3';
import { worldOf } from '../model/lattice';
import { type Affine, composed, homogeneous, placedBy, scaled as stretched } from '../model/placement';
import { cropHandles } from './crop-handles';
import type { Shot } from './frame';
import type { Lens } from './lens';
import { AXIS_COLORS, LAYER_COLORS, THEMES } from './palette';
import type { BrushPreview } from './types';
import { centreOf, dot, minus, scaled, sizeOf } from './vectors';

type Kind = 'edges' | 'segment' | 'dot' | 'sphere' | 'cube';

/** A box is thin where the model hides it. A segment mostly runs inside the model, so it is never hidden, and has a rim. */
const LINES = {
  edges: [
    { linewidth: 0.75, depthTest: false, isRim: false },
    { linewidth: 2, depthTest: true, isRim: false },
  ],
  segment: [
    { linewidth: 4.5, depthTest: false, isRim: true },
    { linewidth: 2.5, depthTest: false, isRim: false },
  ],
};

interface Part {
  readonly object: Object3D;
  readonly tint: Color;
}

function mirrored({ centre, mirror }: BrushPreview): Vec3[] {
  return AXES.reduce(
    (centres, axis) => {
      const plane = mirror?.[axis] ?? null;
      if (plane === null) return centres;
      return centres.flatMap((at) => [at, vec3((other) => (other === axis ? 2 * plane - at[axis] : at[other]))]);
    },
    [centre],
  );
}

/** What three.js draws over the picture. Each is a unit shape, placed in view space for every frame. */
export class Gizmos implements Disposable {
  readonly group = new Group();
  private readonly owned = new DisposableStack();
  private readonly cube = this.own(new BoxGeometry());
  private readonly sphere = this.own(new SphereGeometry(0.5, 40, 20));
  private readonly edges = this.own(new LineSegmentsGeometry().fromEdgesGeometry(new EdgesGeometry(this.cube)));
  private readonly segment = this.own(new LineSegmentsGeometry().setPositions([-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]));
  private readonly parts: Record<Kind, Part[]> = { edges: [], segment: [], dot: [], sphere: [], cube: [] };

  static ofEachKind(): Gizmos {
    const gizmos = new Gizmos();
    for (const kind of Object.keys(gizmos.parts) as Kind[]) gizmos.add(kind);
    return gizmos;
  }

  update({ scene, options, lens }: Shot): void {
    for (const child of this.group.children) child.visible = false;
    const { crop, section, brush, measure, markedVoxel, theme } = options;
    const ink = THEMES[theme].gizmo;
    const outline = (box: Box, tint: string) => this.place('edges', lens, centreOf(box), sizeOf(box), tint);

    if (crop) {
      outline(crop, ink);
      for (const { position, axis } of cropHandles(crop)) this.dot(lens, position, 14, AXIS_COLORS[axis]);
    }
    if (section && scene.bounds) {
      const flatten = (corner: Vec3) => vec3((axis) => (axis === section.axis ? section.position : corner[axis]));
      outline({ min: flatten(scene.bounds.min), max: flatten(scene.bounds.max) }, LAYER_COLORS.section);
    }
    const marked = scene.grids.find(({ id }) => id === markedVoxel?.grid);
    if (marked && markedVoxel) {
      const { lattice, placement } = marked.grid;
      const centre = placedBy(placement, worldOf(lattice, markedVoxel.ijk));
      this.place('edges', lens, centre, lattice.voxelSize, LAYER_COLORS.highlight, placement);
    }
    if (brush) {
      // A little larger, so that a brush of one voxel shows on that voxel's faces.
      const size = scaled(toVec3(brush.radius), 2.02);
      for (const centre of mirrored(brush)) {
        this.place(brush.shape, lens, centre, size, brush.color ?? ink, brush.turn);
        if (brush.shape === 'cube') this.place('edges', lens, centre, size, brush.color ?? ink, brush.turn);
      }
    }
    measure?.forEach((to, index) => {
      const from = measure[index - 1];
      this.dot(lens, to, 9, LAYER_COLORS.highlight);
      if (index > 0)
        this.place('segment', lens, centreOf({ min: from, max: to }), minus(to, from), LAYER_COLORS.highlight);
    });
  }

  [Symbol.dispose](): void {
    dispose(this.owned);
  }

  private own<Resource extends { dispose(): void }>(resource: Resource): Resource {
    return this.owned.adopt(resource, () => resource.dispose());
  }

  private dot(lens: Lens, centre: Vec3, pixels: number, tint: string): void {
    const depth = lens.orthographic ? 1 : dot(lens.toView(centre), lens.forward);
    if (depth > 0) this.place('dot', lens, centre, toVec3(pixels * lens.info.unitsPerPixel * depth), tint);
  }

  private place(kind: Kind, lens: Lens, centre: Vec3, size: Vec3, tint: string, turn?: Affine): void {
    const part = this.parts[kind].find(({ object }) => !object.visible) ?? this.add(kind);
    part.object.visible = true;
    // Lines of no length have no direction to be widened across.
    const sides = vec3((axis) => size[axis] / lens.camera.distance || 1e-6);
    const { matrix } = composed(turn, stretched(sides, ZERO));
    part.object.matrix.fromArray(homogeneous({ matrix, translation: lens.toView(centre) }));
    part.object.matrixWorldNeedsUpdate = true;
    // The canvas takes sRGB as it is, so nothing may convert it.
    part.tint.setStyle(tint, LinearSRGBColorSpace);
  }

  private add(kind: Kind): Part {
    const tint = new Color();
    const object = new Group().add(...this.shapesOf(kind, tint));
    object.matrixAutoUpdate = false;
    for (const child of object.children) child.frustumCulled = false;
    this.group.add(object);
    this.parts[kind].push({ object, tint });
    return { object, tint };
  }

  private shapesOf(kind: Kind, tint: Color): Object3D[] {
    const colorNode = uniform(tint);
    if (kind === 'edges' || kind === 'segment') {
      return LINES[kind].map(({ isRim, ...line }, renderOrder) => {
        const material = this.own(new Line2NodeMaterial({ ...line, depthWrite: false }));
        material.color = isRim ? new Color(0) : tint;
        return Object.assign(new LineSegments2(this[kind], material), { renderOrder });
      });
    }
    const rim = normalView.z.abs().oneMinus();
    const material = this.own(new MeshBasicNodeMaterial({ transparent: true, depthWrite: false }));
    material.depthTest = kind !== 'dot';
    material.colorNode = kind === 'dot' ? rim.smoothstep(0.25, 0.4).mix(colorNode, color(1, 1, 1)) : colorNode;
    if (kind !== 'dot') material.opacityNode = rim.pow(2).mul(0.55).add(0.25);
    return [new Mesh(kind === 'cube' ? this.cube : this.sphere, material)];
  }
}
