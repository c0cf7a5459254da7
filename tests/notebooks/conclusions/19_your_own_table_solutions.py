from lecture_engine.resources import bundled

CLAIMS = {
    "compared ten models": lambda: (
        "chosen from 10 by" in (bundled("notebooks") / "19_your_own_table.ipynb").read_text(encoding="utf-8")
    ),
    "Each species is about half female": lambda y, species: all(
        abs((y[species == s] == "female").mean() - 0.5) < 0.02 for s in set(species)
    ),
    "adding it raises the area": lambda printed: printed(r"area ([\d.]+)").argmax() == 1,
    "a female Gentoo outweighs a male Adelie": lambda table: (
        (mass := table.groupby(["species", "sex"], observed=True).body_mass_g.mean())["Gentoo", "female"]
        > mass["Adelie", "male"]
    ),
}
