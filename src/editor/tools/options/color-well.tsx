import { vec3 } from '../../../base/vec3';
import { rgbOf } from '../../../viewer/palette';
import { hexOf } from '../hex';
import { useTools } from '../store';

export function ColorWell() {
  const color = useTools((state) => state.color);
  return (
    <input
      type="color"
      className="color-well"
      aria-label="Paint colour"
      title="Paint colour"
      value={hexOf(color)}
      onChange={(event) =>
        useTools.setState({ color: vec3((channel) => Math.round(rgbOf(event.target.value)[channel] * 255)) })
      }
    />
  );
}
