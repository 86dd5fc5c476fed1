import { dropClassesStep, keepClassesStep } from '../../ops/classes/definition';
import { clipStep } from '../../ops/clip/clip';
import { closeStep } from '../../ops/close/close';
import { coarsenStep } from '../../ops/coarsen/coarsen';
import { differenceStep } from '../../ops/difference/difference';
import { dilateStep, padStep } from '../../ops/dilate/dilate';
import { dualStep } from '../../ops/dual/dual';
import { editStep } from '../../ops/edit/definition';
import { erodeStep, shrinkStep } from '../../ops/erode/erode';
import { hollowStep } from '../../ops/hollow/hollow';
import { intersectionStep } from '../../ops/intersection/intersection';
import { removeIslandsStep } from '../../ops/islands/definition';
import { leastPointsStep } from '../../ops/least-points/least-points';
import {
  boxStep,
  cylinderStep,
  fogStep,
  levelSetStep,
  offsetStep,
  smoothStep,
  sphereStep,
  torusStep,
} from '../../ops/level-set/definition';
import { openStep } from '../../ops/open/open';
import { rotateStep, scaleStep, translateStep } from '../../ops/place/place';
import { dropPointsStep, keepPointsStep, useHiddenStep } from '../../ops/point-filter/definition';
import { refineStep } from '../../ops/refine/refine';
import { resampleStep } from '../../ops/resample/definition';
import { unionStep } from '../../ops/union/union';

/** Every operation. The library's methods, the command line, project files, the page's forms and the manual read this. */
export const STEPS = {
  pad: padStep,
  erode: erodeStep,
  dual: dualStep,
  dilate: dilateStep,
  shrink: shrinkStep,
  open: openStep,
  close: closeStep,
  hollow: hollowStep,
  offset: offsetStep,
  smooth: smoothStep,
  levelSet: levelSetStep,
  fog: fogStep,
  coarsen: coarsenStep,
  refine: refineStep,
  resample: resampleStep,
  keepClasses: keepClassesStep,
  dropClasses: dropClassesStep,
  keepPoints: keepPointsStep,
  dropPoints: dropPointsStep,
  useHidden: useHiddenStep,
  leastPoints: leastPointsStep,
  removeIslands: removeIslandsStep,
  clip: clipStep,
  union: unionStep,
  intersection: intersectionStep,
  difference: differenceStep,
  sphere: sphereStep,
  box: boxStep,
  cylinder: cylinderStep,
  torus: torusStep,
  translate: translateStep,
  rotate: rotateStep,
  scale: scaleStep,
  edit: editStep,
};
