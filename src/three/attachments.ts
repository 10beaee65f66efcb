// A node's light and camera.
import {
  Color,
  DirectionalLight,
  MathUtils,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  SpotLight,
  type Camera as ThreeCamera,
  type Light as ThreeLight,
} from 'three';
import type { Camera, Light } from '../scene/types.js';

// three.js has no projection without a far plane.
const FAR_WHEN_ENDLESS = 2e6;

function aimedForwards(light: DirectionalLight | SpotLight): ThreeLight {
  light.position.set(0, 0, 0);
  light.target.position.set(0, 0, -1);
  return light.add(light.target);
}

export function createLight({ type, color, intensity, range = 0, cone = [0, Math.PI / 4] }: Light): ThreeLight {
  const tint = new Color(...color);
  const [inner, outer] = cone;
  if (type === 'point') return new PointLight(tint, intensity, range);
  if (type === 'directional') return aimedForwards(new DirectionalLight(tint, intensity));
  return aimedForwards(new SpotLight(tint, intensity, range, outer, 1 - inner / outer));
}

export function createCamera(camera: Camera): ThreeCamera {
  if (camera.type === 'orthographic') {
    const { xmag, ymag, znear, zfar } = camera;
    return new OrthographicCamera(-xmag, xmag, ymag, -ymag, znear, zfar);
  }
  const { yfov, aspectRatio = 1, znear, zfar = FAR_WHEN_ENDLESS } = camera;
  return new PerspectiveCamera(MathUtils.radToDeg(yfov), aspectRatio, znear, zfar);
}
