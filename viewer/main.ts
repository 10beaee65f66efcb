import { App } from './app.js';
import { h, icon, note } from './ui/dom.js';

if (h('canvas').getContext('webgl2')) {
  const app = new App();
  document.body.replaceChildren(app.element);
  await app.start();
} else {
  const advice = note('Switch on hardware acceleration in its settings, or try another browser.');
  const card = h('div', 'card failure', icon('warning'), h('h2', {}, 'This browser has no WebGL 2'), advice);
  document.body.replaceChildren(h('div', { className: 'notice', role: 'alert' }, card));
}
