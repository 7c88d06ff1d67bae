export interface Provider {
  label: string;
  baseUrl: string;
  /** Shows the form of a model's name. It is not filled in, because providers retire models. */
  modelExample: string;
  needsKey: boolean;
  /** What sets the context size of a server that you run yourself. */
  contextSetting?: string;
}

export const OPENAI: Provider = {
  label: 'OpenAI',
  baseUrl: 'https://api.openai.com/v1',
  modelExample: 'gpt-6.1-terra',
  needsKey: true,
};

const OTHER: Provider = { label: 'Other', baseUrl: '', modelExample: '', needsKey: false };

export const PROVIDERS: Provider[] = [
  OPENAI,
  {
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    modelExample: 'openai/gpt-6.1-terra',
    needsKey: true,
  },
  {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    modelExample: 'gemini-3.8-flash',
    needsKey: true,
  },
  {
    label: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    modelExample: 'qwen3:8b',
    needsKey: false,
    contextSetting: 'OLLAMA_CONTEXT_LENGTH',
  },
  {
    label: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    modelExample: 'Qwen/Qwen3-8B',
    needsKey: false,
    contextSetting: '--max-model-len',
  },
  {
    label: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    modelExample: 'default',
    needsKey: false,
    contextSetting: '--ctx-size',
  },
  OTHER,
];

export function providerAt(baseUrl: string): Provider {
  return PROVIDERS.find((provider) => provider.baseUrl === baseUrl) ?? OTHER;
}
