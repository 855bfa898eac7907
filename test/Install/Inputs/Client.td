include "hpf/Dialect/HPF/IR/HPFTypes.td"

def Client_Dialect : Dialect { let name = "client"; }

def Client_PlotOp : Op<Client_Dialect, "plot"> {
  let arguments = (ins HPF_ArrayType:$array);
}
