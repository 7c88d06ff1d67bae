export const KEPT_SECRET_HINT = 'Leave it empty to keep the stored one.';
