import { z } from 'zod';

export const resumeSettingsSchema = z.looseObject({});
