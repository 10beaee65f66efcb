import type { ModelCodec } from '../../formats/format.js';
import { type CourseDocument, readCourse } from '../../formats/gma/stage/document/course.js';
import { courseToScene } from './course.js';
import { withRules } from './tpl-search.js';

export const courseCodec: ModelCodec<CourseDocument> = {
  read: readCourse,
  toScene: (course, job) => courseToScene(course, withRules(job)),
  describe: async ({ objects }) => ({ objects: objects.length }),
};
