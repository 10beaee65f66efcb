import type { ModelCodec } from '../../../format.js';
import { type CourseDocument, readCourse } from '../document/course.js';
import { courseToScene } from '../to-scene/course.js';

export const courseCodec: ModelCodec<CourseDocument> = {
  read: readCourse,
  toScene: courseToScene,
  describe: async ({ objects }) => ({ objects: objects.length }),
};
