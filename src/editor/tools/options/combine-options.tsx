import { Square, SquaresSubtract, SquaresUnite } from 'lucide-react';
import { Segmented } from '../../controls/segmented';
import { useTools } from '../store';

const COMBINES = [
  { value: 'new', label: 'New selection', icon: Square },
  { value: 'add', label: 'Add to selection (Shift)', icon: SquaresUnite },
  { value: 'subtract', label: 'Subtract from selection (Ctrl)', icon: SquaresSubtract },
] as const;

export function CombineOptions() {
  const combine = useTools((state) => state.combine);
  return (
    <Segmented
      label="Selection mode"
      value={combine}
      options={COMBINES}
      onChange={(next) => useTools.setState({ combine: next })}
    />
  );
}
