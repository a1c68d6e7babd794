fn main() -> std::process::ExitCode {
    lightcone::internal::main()
}
