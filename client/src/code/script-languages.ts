export const LANGUAGES = [
  { value: 'bash', label: 'Bash', extension: 'sh' },
  { value: 'sh', label: 'POSIX sh', extension: 'sh' },
  { value: 'python', label: 'Python', extension: 'py' },
  { value: 'node', label: 'Node.js', extension: 'js' },
  { value: 'pwsh', label: 'PowerShell', extension: 'ps1' },
];
