import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Kernel } from '../../src/gpu/kernel';
import { overridesOf } from '../../tools/wgsl-overrides';
import { codeOf } from '../../tools/wgsl-plugin';
import { useGpu } from '../support/gpu';

const context = useGpu();

const CODE = `
override CALLED: u32; override LANES: u32; override WIDTH = 4u; override IDLE = 1u; override HIDDEN: u32;
var<workgroup> shared: array<u32, WIDTH>;
struct Pair { IDLE: u32, }
fn inner() -> u32 { return CALLED; }
fn outer() -> u32 { if (true) { return inner(); } }
fn hidden() -> u32 { return HIDDEN; }
@compute @workgroup_size(LANES) fn first() { let hidden = Pair(outer()); shared[0] = hidden.IDLE; }
@compute @workgroup_size(1) fn second() { _ = hidden(); }`;

test('an entry point uses the overrides of its attributes, its arrays and what it calls, and no others', () => {
  expect(overridesOf(CODE, ['first', 'second'])).toEqual({
    CALLED: ['first'],
    LANES: ['first'],
    WIDTH: ['first'],
    IDLE: [],
    HIDDEN: ['second'],
  });
});

test('no shader computes one override from another', () => {
  expect(() => overridesOf('override A: u32; override B = A + 1u;', [])).toThrow(/B, which is computed from A/);
  const paths = readdirSync('shaders', { recursive: true }).filter((path) => path.endsWith('.wgsl'));
  const overrides = paths.flatMap((path) => Object.keys(overridesOf(codeOf(resolve(join('shaders', path))), [])));
  expect(overrides).toContain('PASS');
});

test('a pipeline gets only the constants that its entry point uses', async () => {
  const { device } = context.gpu;
  const code = 'override USED: u32; override IDLE: u32; @compute @workgroup_size(USED) fn run() {}';
  const shader = { name: 'test', code, entries: { run: [] }, overrides: overridesOf(code, ['run']) };
  const kernel = (constants) => new Kernel(device, device.createShaderModule({ code }), shader, 'run', constants);
  expect(kernel({ USED: 2, IDLE: 1 }).descriptor.compute.constants).toEqual({ USED: 2 });
  await kernel({ USED: 2, IDLE: 1 }).compileAhead();
  expect(() => kernel({ USDE: 2 })).toThrow('test has no override USDE');
});
