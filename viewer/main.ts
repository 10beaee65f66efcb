import { App } from './app.js';

const app = new App();
document.body.replaceChildren(app.element);
await app.start();
