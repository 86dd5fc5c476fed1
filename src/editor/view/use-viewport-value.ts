import { useEffect, useState } from 'react';
import type { Legend, ViewInfo } from '../../viewer/types';
import { useViewport } from '../state/connection';

export function useViewInfo(): ViewInfo | undefined {
  const viewport = useViewport();
  const [view, setView] = useState<ViewInfo>();
  useEffect(() => viewport?.on('view', setView), [viewport]);
  return view ?? viewport?.view;
}

export function useLegends(): readonly Legend[] {
  const viewport = useViewport();
  const [legends, setLegends] = useState<readonly Legend[]>();
  useEffect(() => viewport?.on('legend', setLegends), [viewport]);
  return legends ?? viewport?.legends ?? [];
}
