"""Compiling kernels. A kernel's purpose is the name of an entry here."""

WORDS = {
    "compiling": "正在编译用于{purpose}的代码（本机只需编译一次）",
    "reads columns": "读取各列",
    "reads text": "读取文本",
    "grows trees": "生成决策树",
    "prunes trees": "剪枝",
    "finishes trees": "整理决策树",
    "searches for a compact tree": "搜索紧凑决策树",
    "predicts": "预测",
    "slow": "现以纯 Python 运行，结果相同，但处理大表会慢得多。{why}",
    "switched off": "环境变量 NUMBA_DISABLE_JIT 关闭了编译，请取消该设置。",
    "cannot compile": "Numba 无法在本机编译（{cause}）。可尝试在新的环境中重新安装 gaintree。",
}
