import { useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { toVec3, ZERO } from '../../base/vec3';
import { densityResolution } from '../../engine/recipe';
import { BUILD_MODES } from '../../engine/registry/modes';
import { MAX_PADDING } from '../../engine/plain';
import { Checkbox } from '../controls/checkbox';
import { Disclosure, Row, Section } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Select } from '../controls/select';
import { Slider } from '../controls/slider';
import { VectorField } from '../controls/vector-field';
import { endGesture } from '../state/changes';
import { setDual, setOnActiveGrid, setPadding, setVoxelSize, valuesOf } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, useEditor } from '../state/store';
import { Channels } from './channels';
import { Fields } from './fields';
import { GapField } from './gap-field';
import { modesFor, usesPoints } from './offers';
import { isSizeChosenByBuild, VoxelSize, voxelSizeOf } from './voxel-size';
import { VoxelsAcross } from './voxels-across';

const SLIDER_PADDING = 8;
const DEFAULT_POINTS_PER_VOXEL = 16;

function Padding({ side }: { side: 'min' | 'max' }) {
  const widths = toVec3(useEditor((state) => valuesOf(activeGridOf(state), 'pad')?.[side] ?? 0));
  const value = Math[side](...widths);
  const isUniform = widths.every((width) => width === value);
  const label = `Pad ${side}`;
  const upTo = (width: number) => (side === 'min' ? { min: -width, max: 0 } : { min: 0, max: width });
  const shared = { value, onChange: (width: number) => setPadding(side, width), onDone: endGesture };
  return (
    <Row label={label} help={isUniform ? undefined : `${widths.join(', ')} along X, Y and Z`}>
      <Slider
        {...shared}
        {...upTo(Math.max(SLIDER_PADDING, Math.abs(value)))}
        label={`${label} slider`}
        step={1}
        reversed={side === 'min'}
      />
      <span className="narrow">
        <NumberField
          {...shared}
          {...upTo(MAX_PADDING)}
          {...(!isUniform && { value: undefined, placeholder: widths.join(' ') })}
          label={label}
          integer
        />
      </span>
    </Row>
  );
}

function Dual() {
  const dual = useEditor((state) => valuesOf(activeGridOf(state), 'dual'));
  return (
    <div className="row">
      <Checkbox
        label="Dual"
        help="Put a voxel on every corner of the grid's voxels"
        checked={dual !== undefined}
        onChange={(on) => setDual(on ? { excludeBorder: false } : undefined)}
      />
      <Checkbox
        label="Exclude border"
        help="Keep only the corners that eight active voxels share"
        checked={dual !== undefined && (dual.interior || dual.excludeBorder)}
        disabled={!dual}
        onChange={(interior) => setDual({ interior, excludeBorder: false })}
      />
    </div>
  );
}

function Mode() {
  const { mode, band, radius, isAutomatic } = useEditor(
    useShallow((state) => {
      const { mode = 'auto', band, radius = null } = activeGridOf(state) ?? {};
      const size = BUILD_MODES[mode].uses?.includes('radius') ? voxelSizeOf(state) : undefined;
      return { mode, band, radius: radius ?? (size && 2 * Math.max(...size)), isAutomatic: radius === null };
    }),
  );
  const modes = useEditor(
    useShallow((state) => {
      const grid = activeGridOf(state);
      return grid ? modesFor(grid, state.summary) : [mode];
    }),
  );
  const { uses = [] } = BUILD_MODES[mode];
  const options = modes.map((value) => ({ value, label: BUILD_MODES[value].label }));
  if (modes.length === 1) return null;
  return (
    <>
      <Row label="Build as" help={BUILD_MODES[mode].help}>
        <Select
          label="Build as"
          value={mode}
          options={options}
          onChange={(mode) => setOnActiveGrid({ mode }, 'Mode')}
        />
      </Row>
      {uses.includes('radius') && (
        <Row label="Radius" help="Of each sphere, in world units">
          <NumberField
            label="Sphere radius"
            positive
            isAutomatic={isAutomatic}
            value={radius}
            onChange={(radius) => setOnActiveGrid({ radius }, 'Radius')}
          />
        </Row>
      )}
      {uses.includes('gap') && <GapField />}
      {uses.includes('band') && (
        <Row label="Band" help="Voxels on each side of the surface">
          <NumberField label="Band" positive value={band} onChange={(band) => setOnActiveGrid({ band }, 'Band')} />
        </Row>
      )}
    </>
  );
}

function DensitySearch() {
  const resolution = useEditor((state) => activeGridOf(state)?.resolution);
  const hasPoints = useEditor((state) => {
    const grid = activeGridOf(state);
    return grid !== undefined && usesPoints(grid, state.summary);
  });
  const search = resolution?.kind === 'density' ? resolution : undefined;
  const field = (key: 'pointsPerVoxel' | 'tolerance' | 'iterations', label: string, min: number) =>
    search && (
      <Row label={label}>
        <NumberField
          {...{ label, min }}
          integer
          value={search[key]}
          onChange={(value) => setOnActiveGrid({ resolution: { ...search, [key]: value } }, label)}
        />
      </Row>
    );

  function toggle(on: boolean) {
    const size = voxelSizeOf(useEditor.getState());
    if (on) setOnActiveGrid({ resolution: densityResolution(DEFAULT_POINTS_PER_VOXEL) }, 'Density search');
    else if (size) setVoxelSize(size);
    else setOnActiveGrid({ resolution: { kind: 'auto' } }, 'Voxel size');
  }

  return (
    <>
      <Checkbox
        label="Search by points per voxel"
        help="Find the size at which the fullest voxel holds this many points"
        checked={search !== undefined}
        disabled={!search && !hasPoints}
        onChange={toggle}
      />
      {field('pointsPerVoxel', 'Most points', 1)}
      {field('tolerance', 'Tolerance', 0)}
      {field('iterations', 'Tries', 1)}
    </>
  );
}

function Lattice() {
  const size = useEditor(voxelSizeOf);
  const isAutomatic = useEditor(isSizeChosenByBuild);
  const origin = useEditor((state) => activeGridOf(state)?.origin);
  const setOrigin = (origin: typeof ZERO | null) => setOnActiveGrid({ origin }, 'Origin');
  return (
    <>
      <span className="label">Size along each axis</span>
      <VectorField label="Size along" positive isAutomatic={isAutomatic} value={size} onChange={setVoxelSize} />
      <Checkbox
        label="Fixed origin"
        help="The centre of voxel 0, 0, 0. Without it, distant data gets indices near zero."
        checked={Boolean(origin)}
        onChange={(on) => setOrigin(on ? (activeSummaryOf()?.base.lattice.origin ?? ZERO) : null)}
      />
      {origin && <VectorField label="Origin" stacked value={origin} onChange={setOrigin} />}
      <VoxelsAcross />
      <DensitySearch />
    </>
  );
}

export function BuildPanel() {
  const [showsLattice, setShowsLattice] = useState(false);
  const hasGrid = useEditor((state) => activeGridOf(state) !== undefined);
  return (
    <Section title="Build">
      <fieldset className="stack" disabled={!hasGrid}>
        <Fields />
        <VoxelSize />
        <Padding side="min" />
        <Padding side="max" />
        <Dual />
        <Mode />
        <Disclosure label="Axes, origin and density" open={showsLattice} onToggle={setShowsLattice} />
        {showsLattice && <Lattice />}
        <Channels />
      </fieldset>
    </Section>
  );
}
