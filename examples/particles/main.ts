import * as THREE from 'three/webgpu';
import { createEngine } from 'voxleaf';
import { GridObject } from 'voxleaf/viewer';
import { createParticles } from './particles.js';

const count = Number(new URLSearchParams(location.search).get('count') ?? 1_000_000);
const output = document.querySelector('output') as HTMLOutputElement;
const canvas = document.querySelector('canvas') as HTMLCanvasElement;

// The simulation, the engine and three.js all use one device.
const engine = await createEngine();
const { device } = engine.gpu;
const particles = createParticles(device, count);
const renderer = await new THREE.WebGPURenderer({ canvas, device }).init();
renderer.setSize(innerWidth, innerHeight);

const camera = new THREE.PerspectiveCamera(35, innerWidth / innerHeight, 0.1, 50);
camera.position.set(0, 3, 4.5);
camera.lookAt(0, 0, 0);
const voxels = new GridObject(engine);
// An ordinary mesh, which the near side of the ring hides, and which hides the far side.
const pole = new THREE.Mesh(
  new THREE.CylinderGeometry(0.2, 0.2, 4),
  new THREE.MeshBasicNodeMaterial({ color: 'magenta' }),
);
const scene = new THREE.Scene().add(voxels, pole);
scene.background = new THREE.Color('#14161c');

for (let frame = 1; ; frame++) {
  particles.moveTo(frame / 60);
  using cloud = await engine.loadPoints(particles);
  using grid = await engine.voxelize(cloud, { voxelSize: 0.04 });
  await voxels.show(grid);
  await new Promise(requestAnimationFrame);
  renderer.render(scene, camera);
  output.value = `Frame ${frame}: ${grid.voxelCount} voxels, ${engine.memory.liveBuffers} buffers`;
}
