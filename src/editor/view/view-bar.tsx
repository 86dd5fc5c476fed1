import {
  ArrowLeftRight,
  Box,
  Diff,
  Grid2x2,
  Grid3x3,
  Grip,
  type LucideIcon,
  Palette,
  Settings2,
  Slice,
  SquareDashed,
} from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { AXES } from '../../base/vec3';
import { LAYER_COLORS } from '../../viewer/palette';
import type { Layers } from '../../viewer/types';
import { Checkbox } from '../controls/checkbox';
import { IconButton } from '../controls/icon-button';
import { Row } from '../controls/layout';
import { Popup } from '../controls/popup';
import { Segmented } from '../controls/segmented';
import { Slider } from '../controls/slider';
import { AXIS_NAMES, formatNumber } from '../format';
import { change } from '../state/changes';
import { useHasChanges, useViewport } from '../state/connection';
import { changeView, recipeOf, useEditor } from '../state/store';
import { cutAlong, toggleLayer, toggleSection } from '../state/view-changes';
import { ColorChoice, ColorScale } from './color-scale';

const LAYERS: readonly { layer: keyof Layers; label: string; icon: LucideIcon; color?: string; hint?: string }[] = [
  { layer: 'points', label: 'Source points', icon: Grip, hint: 'Shift+P' },
  { layer: 'voxels', label: 'Voxels', icon: Box, hint: 'Shift+V' },
  { layer: 'leaves', label: 'Leaf boxes', icon: Grid3x3, color: LAYER_COLORS.leaves, hint: 'Shift+L' },
  { layer: 'lowers', label: 'Lower node boxes', icon: Grid2x2, color: LAYER_COLORS.lowers },
  { layer: 'uppers', label: 'Upper node boxes', icon: SquareDashed, color: LAYER_COLORS.uppers },
  { layer: 'changes', label: 'Added and removed voxels', icon: Diff, color: LAYER_COLORS.added, hint: 'Shift+C' },
];

const STYLES = [
  { value: 'auto', label: 'Auto' },
  { value: 'voxels', label: 'Voxels' },
  { value: 'volume', label: 'Volume' },
] as const;

const UP_AXES = [
  { value: 'y', label: 'Y up' },
  { value: 'z', label: 'Z up' },
] as const;

function Settings({ label, icon, children }: { label: string; icon: LucideIcon; children: ReactNode }) {
  return (
    <Popup kind="dialog" trigger={<IconButton icon={icon} label={label} />}>
      {({ PopoverSurface }, opened) => (
        <PopoverSurface label={label} {...opened}>
          {children}
        </PopoverSurface>
      )}
    </Popup>
  );
}

function DisplaySettings() {
  const { style, density, pointSize, ground, shadows } = useEditor(({ view }) => view);
  const up = useEditor((state) => recipeOf(state).up ?? state.summary?.up ?? 'z');
  return (
    <>
      <Row label="Style" help="Auto draws a level set as a smooth surface, and a fog as smoke">
        <Segmented label="Style" value={style} options={STYLES} onChange={(style) => changeView({ style })} />
      </Row>
      <Row label="Density">
        <Slider
          label="Volume density"
          value={Math.log10(density)}
          valueText={formatNumber(density, 2)}
          min={-2}
          max={2}
          step={0.05}
          disabled={style === 'voxels'}
          onChange={(power) => changeView({ density: 10 ** power })}
        />
      </Row>
      <Row label="Point size">
        <Slider
          label="Point size"
          value={pointSize}
          min={1}
          max={8}
          step={1}
          onChange={(pointSize) => changeView({ pointSize })}
        />
      </Row>
      <Row label="Up axis">
        <Segmented
          label="Up axis"
          value={up}
          options={UP_AXES}
          onChange={(up) => change((recipe) => ({ ...recipe, up }), 'Up axis')}
        />
      </Row>
      <div className="row">
        <Checkbox label="Ground" checked={ground} onChange={(ground) => changeView({ ground })} />
        <Checkbox label="Shadows" checked={shadows} onChange={(shadows) => changeView({ shadows })} />
      </div>
    </>
  );
}

function SectionControls() {
  const section = useEditor(({ view }) => view.section);
  const bounds = useViewport()?.bounds;
  if (!section || !bounds) return null;
  const [min, max] = [bounds.min[section.axis], bounds.max[section.axis]];
  return (
    <div className="floating section-controls">
      <Segmented
        label="Section axis"
        value={section.axis}
        options={AXES.map((value) => ({ value, label: AXIS_NAMES[value] }))}
        onChange={cutAlong}
      />
      <Slider
        label="Section position"
        value={(section.position - min) / (max - min)}
        valueText={formatNumber(section.position, 9)}
        min={0}
        max={1}
        step={0.001}
        onChange={(share) => changeView({ section: { ...section, position: min + share * (max - min) } })}
      />
      <IconButton
        icon={ArrowLeftRight}
        label="Show the other side"
        onClick={() => changeView({ section: { ...section, flip: !section.flip } })}
      />
    </div>
  );
}

const NO_CHANGES = {
  pressed: false,
  disabled: true,
  hint: 'for steps that grow or shrink the grid, while nothing is selected',
};

export function ViewBar() {
  const layers = useEditor(({ view }) => view.layers);
  const hasChanges = useHasChanges();
  const isCut = useEditor(({ view }) => view.section !== null);
  return (
    <div className="view-bar">
      <SectionControls />
      <div className="floating" role="group" aria-label="Display">
        {LAYERS.map(({ layer, color, ...button }) => (
          <IconButton
            key={layer}
            {...button}
            className="layer"
            style={{ '--layer': color } as CSSProperties}
            pressed={layers[layer]}
            {...(layer === 'changes' && !hasChanges && NO_CHANGES)}
            onClick={() => toggleLayer(layer)}
          />
        ))}
        <span className="divider" />
        <ColorChoice />
        <Settings label="Colour scale" icon={Palette}>
          <ColorScale />
        </Settings>
        <span className="divider" />
        <IconButton icon={Slice} label="Section plane" hint="Shift+S" pressed={isCut} onClick={toggleSection} />
        <Settings label="Display settings" icon={Settings2}>
          <DisplaySettings />
        </Settings>
      </div>
    </div>
  );
}
