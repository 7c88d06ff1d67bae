import type { JSX } from 'solid-js';
import { TextArea, type TextAreaProps, TextField, type TextFieldProps } from './Field.tsx';

const INSECURE_HINT = 'Secrets cannot be sent over plain HTTP. Open Watchbill over HTTPS, or on localhost.';

/** For a password, key or token. It is disabled where what is typed would cross a network in the clear. */
export function SecretField(props: TextFieldProps): JSX.Element {
  return (
    <TextField
      type="password"
      autocomplete="new-password"
      {...props}
      disabled={!isSecureContext || props.disabled}
      hint={isSecureContext ? props.hint : INSECURE_HINT}
    />
  );
}

/** For a secret of several lines, such as a private key. */
export function SecretArea(props: TextAreaProps): JSX.Element {
  return (
    <TextArea
      mono
      autocomplete="off"
      {...props}
      disabled={!isSecureContext || props.disabled}
      hint={isSecureContext ? props.hint : INSECURE_HINT}
    />
  );
}
