/** The options of every `etag` field, and of the argument that takes it back. */
export const ETAG = {
  description: 'Changes with each edit, and is never used again. Send it back as `expectedEtag`.',
};

export const SETTING_ETAG = { description: 'Changes with the value. Send it back as `expectedEtag`.' };

export const EXPECTED_ETAG = {
  description:
    'Refuse with `version_conflict` unless this is the current `etag`. With `new`, it must not exist yet.',
};

/** The options of the argument that overrules `would_break`. */
export const FORCE = { description: 'Make the change even if it breaks live automations.' };
