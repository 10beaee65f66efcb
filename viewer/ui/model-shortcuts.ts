import type { Feature } from '../stage/exhibit.js';
import type { Workspace } from '../workspace.js';
import type { Shortcut } from './shortcuts.js';
import { labelOf } from './text.js';
import { FEATURE_KEYS } from './toolbar.js';

/** The keys that work on the open model. */
export function modelShortcuts({ stage, toolbar, timeline, inspector }: Workspace): Shortcut[] {
  const toggles = (Object.keys(FEATURE_KEYS) as Feature[]).map((feature) => ({
    key: FEATURE_KEYS[feature],
    description: labelOf(feature),
    run: () => toolbar.toggle(feature),
  }));
  return [
    { key: 'C', description: 'Orbit or fly', run: () => toolbar.setCamera(stage.rig.mode === 'fly' ? 'orbit' : 'fly') },
    { key: 'F', description: 'Frame the selection', run: () => stage.frame() },
    { key: 'R', description: 'Return to the start', run: () => stage.returnToStart() },
    { key: 'Escape', description: 'Select nothing', run: () => inspector.select(undefined) },
    { key: ' ', description: 'Play or pause', run: () => timeline.togglePlaying() },
    { key: 'Z', description: 'Find a clip', run: () => timeline.findClip() },
    { key: ',', description: 'Step back', run: () => timeline.step(-1) },
    { key: '.', description: 'Step forward', run: () => timeline.step(1) },
    { key: '[', description: 'Mark the start of a clip', run: () => timeline.mark('start') },
    { key: ']', description: 'Mark the end of a clip', run: () => timeline.mark('end') },
    ...toggles,
  ];
}
