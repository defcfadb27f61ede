"""An import-linter contract against files that import each other in a circle, even for types only.

The built-in `acyclic_siblings` asks for more: that whole packages form no circle either.
"""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, fields, output


class NoCycles(Contract):
    packages = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        modules = [name for name in sorted(graph.modules) if name.partition(".")[0] in self.packages]
        importers = {name: sorted(graph.find_modules_that_directly_import(name)) for name in modules}
        try:
            TopologicalSorter(importers).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["cycle"]))
