import type { ModelCodec } from '../../formats/format.js';
import { type CourseDocument, readCourse } from '../../formats/gma/stage/document/course.js';
import { courseToScene } from './course.js';

export const courseCodec: ModelCodec<CourseDocument> = {
  read: readCourse,
  toScene: courseToScene,
  describe: async ({ objects }) => ({ objects: objects.length }),
};
