- name: extension-standard
  when: torch>=2.1
  summary: torch's headers need a newer C++, and torch sets the standard if the extension does not
  steps:
    - match: {kind: string, regex: '^.--?std=(c|gnu)\+\+(11|14|0x|1y).$', inside: {kind: list}}
      unless: &forwarded {follows: {kind: string, regex: Xcompiler|compiler-options, stopBy: {kind: string}}}
      file_has: &builds torch\.utils\.cpp_extension|from torch\.utils import .*cpp_extension
      new: ""
    - when: torch>=2.13
      match: {kind: string, regex: '^.--?std=(c|gnu)\+\+(17|1z).$', inside: {kind: list}}
      unless: *forwarded
      file_has: *builds
      new: ""
  example:
    runs_in: ["2019", current]
    code: |2
        import ctypes
        import glob
        from torch.utils.cpp_extension import load
        with open("answer.cpp", "w") as file:
            file.write('#include <c10/core/ScalarType.h>\nextern "C" int answer() { return elementSize(c10::kFloat); }')
      - flags = ["-O0", "-std=c++14"]
      + flags = ["-O0"]
        load("answer", ["answer.cpp"], flags, build_directory=".", is_python_module=False)
        result = ctypes.CDLL(glob.glob("./answer*.so")[0]).answer()

- name: extension-aten
  when: torch>=1.5
  language: c++
  summary: AT_CHECK is now TORCH_CHECK, and dispatch macros take scalar_type()
  steps:
    - {text: '\bAT_CHECK\b', project_lacks: '#\s*define\s+AT_CHECK\b', new: TORCH_CHECK}
    - when: torch>=2.6
      text: '(\bAT_DISPATCH_\w+\s*\([\s\\]*(?:[\w:]+,[\s\\]*)*[\w.\[\]>-]+(?:\.|->))type\(\)(?=\s*,)'
      new: \1scalar_type()
  example:
    runs_in: ["2019", current]
    code: |2
        #include <ATen/ATen.h>
      - #define CHECK_CPU(x) AT_CHECK(!x.type().is_cuda(), "AT_CHECK failed")
      + #define CHECK_CPU(x) TORCH_CHECK(!x.type().is_cuda(), "AT_CHECK failed")
        extern "C" double result() {
          auto x = at::full({2}, 1.5);
          CHECK_CPU(x);  // AT_CHECK
      -   return AT_DISPATCH_FLOATING_TYPES(x.type(), "first", [&] { return double(x.data_ptr<scalar_t>()[0]); });
      +   return AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "first", [&] { return double(x.data_ptr<scalar_t>()[0]); });
        }
    kept: |2
        #ifndef TORCH_CHECK
        #define TORCH_CHECK AT_CHECK
        #endif

- name: extension-thc
  when: torch>=1.11
  language: c++
  summary: THC is gone, and ATen and c10 have its helpers
  steps:
    - {text: '#\s*include\s*[<"]THC/THC(General)?\.h[>"]', new: "#include <ATen/cuda/CUDAContext.h>"}
    - {text: '\bTHCudaCheck\b', new: C10_CUDA_CHECK, include: c10/cuda/CUDAException.h, project_lacks: 'define\s+THCudaCheck'}
    - {text: '\bTHCCeilDiv\b', new: "at::ceil_div", include: ATen/ceil_div.h, project_lacks: '(define|T)\s+THCCeilDiv'}
    - text: '\bTHCudaMalloc\(\s*\w+,\s*'
      new: "c10::cuda::CUDACachingAllocator::raw_alloc("
      include: &allocator c10/cuda/CUDACachingAllocator.h
    - {text: '\bTHCudaFree\(\s*\w+,\s*', new: "c10::cuda::CUDACachingAllocator::raw_delete(", include: *allocator}
    - {text: '\bTHCState_getCurrentStream\(\s*\w+\s*\)', new: "at::cuda::getCurrentCUDAStream()"}
    - {text: '\bextern\s+THCState\s*\*\s*\w+;|\bTHCState\s*\*\s*\w+\s*=\s*at::globalContext\(\)\.(lazyInitCUDA|getTHCState)\(\);', new: ""}
    - text: '\bTH(Cuda|Float|Double)Blas_\w+'
      advice: Use ATen's operations on tensors, such as at::addmm and at::bmm. They are row-major, and BLAS is column-major.
    - text: '\bTH(C|Cuda|Float|Double|Long|Int)\w*Tensor\w*|\bTHCState\b|\bTHArgCheck\b|#\s*include\s*[<"]THC?/(?!THCAtomics|THCDeviceUtils)[\w/.]+[>"]'
      advice: Rewrite this with at::Tensor and ATen's functions.
  example:
    # This code runs only on a GPU.
    code: |2
      + #include <ATen/ceil_div.h>
      + #include <c10/cuda/CUDACachingAllocator.h>
      + #include <c10/cuda/CUDAException.h>
        #include <ATen/ATen.h>
      - #include <THC/THC.h>
      + #include <ATen/cuda/CUDAContext.h>
        #include <THC/THCAtomics.cuh>
        #include <THC/THCDeviceUtils.cuh>
        __global__ void count(float *total) { atomicAdd(total, 1.0f); }
        void launch(int size) {
      -   THCState *state = at::globalContext().lazyInitCUDA();
      -   float *total = (float *) THCudaMalloc(state, sizeof(float));
      +   float *total = (float *) c10::cuda::CUDACachingAllocator::raw_alloc(sizeof(float));
      -   count<<<THCCeilDiv(size, 512), 512, 0, THCState_getCurrentStream(state)>>>(total);
      +   count<<<at::ceil_div(size, 512), 512, 0, at::cuda::getCurrentCUDAStream()>>>(total);
      -   THCudaCheck(cudaGetLastError());
      +   C10_CUDA_CHECK(cudaGetLastError());
      -   THCudaFree(state, total);
      +   c10::cuda::CUDACachingAllocator::raw_delete(total);
        }
    kept: |2
      ! void multiply() { THCudaBlas_Sgemm(state, 'n', 't', n, m, k); }
